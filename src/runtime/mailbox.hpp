// A mailbox is a few bytes of pinned memory, which a kernel can write and the host can read with no
// copy.
#pragma once

#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {

inline constexpr std::size_t mailbox_bytes = allocation_alignment;

void* take_mailbox();
void return_mailbox(void* mailbox) noexcept;

}  // namespace pskel::detail
