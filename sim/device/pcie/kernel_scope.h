#pragma once

namespace sc_core {
class sc_simcontext;
}

namespace tilesim {

// SystemC has one current kernel in a process, which others may be using too: our Python package, another copy of this
// library, or the host's own model. While this lives, the kernel is `own`, which then keeps any that was made.
class KernelScope {
public:
    explicit KernelScope(sc_core::sc_simcontext*& own);
    KernelScope(const KernelScope&) = delete;
    KernelScope& operator=(const KernelScope&) = delete;
    ~KernelScope();

private:
    sc_core::sc_simcontext*& own_;
    sc_core::sc_simcontext* current_;
    sc_core::sc_simcontext* default_;
};

}  // namespace tilesim
