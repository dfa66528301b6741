#include "models/events/observer.h"

namespace tilesim {

void EventStream::detach(const Observer& observer) {
    std::erase_if(listeners_, [&](const Listener& listener) { return listener.observer == &observer; });
    refresh();
}

void EventStream::begin(const DataFlow& flow, Interests kind) const {
    ++open_steps_;
    for (const Listener& listener : listeners_) {
        if ((listener.interests & kind) != 0) {
            listener.observer->on(flow);
        }
    }
}

void EventStream::end(const DataFlow& flow, Interests kind) const {
    bool changed = false;
    for (const Listener& listener : listeners_) {
        if ((listener.interests & kind) != 0) {
            listener.observer->after(flow);
        }
        changed |= listener.observer->interests_changed_;
    }
    if (--open_steps_ == 0 && changed) {
        refresh();
    }
}

void EventStream::refresh() const {
    wanted_ = 0;
    for (Listener& listener : listeners_) {
        listener.observer->interests_changed_ = false;
        listener.interests = listener.observer->interests() | kFindings;
        wanted_ |= listener.interests;
    }
}

}  // namespace tilesim
