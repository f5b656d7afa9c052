#include "pskel/containers/index_check.hpp"

namespace pskel::detail {
namespace {

thread_local Checking thread_checking = Checking::at_once;

}  // namespace

// Never inlined, even by the linker, or kernels would no longer take it to be const.
__attribute__((noinline)) Checking checking() noexcept { return thread_checking; }

CheckingScope::CheckingScope(Checking way) noexcept { thread_checking = way; }
CheckingScope::~CheckingScope() { thread_checking = Checking::at_once; }

}  // namespace pskel::detail
