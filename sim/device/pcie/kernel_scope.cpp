#include "sim/device/pcie/kernel_scope.h"

#include <systemc>
#include <utility>

namespace tilesim {

KernelScope::KernelScope(sc_core::sc_simcontext*& own)
    : own_(own),
      current_(std::exchange(sc_core::sc_curr_simcontext, own)),
      default_(std::exchange(sc_core::sc_default_global_context, own)) {}

KernelScope::~KernelScope() {
    own_ = std::exchange(sc_core::sc_curr_simcontext, current_);
    sc_core::sc_default_global_context = default_;
}

}  // namespace tilesim
