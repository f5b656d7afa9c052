// A mailbox is a few bytes of pinned memory, which a kernel can write and the host can read with no
// copy.
#pragma once

#include <memory>

#include "pskel/runtime/allocation.hpp"

namespace pskel::detail {

inline constexpr std::size_t mailbox_bytes = allocation_alignment;

struct ReturnMailbox {
  void operator()(void* mailbox) const noexcept;
};
using Mailbox = std::unique_ptr<void, ReturnMailbox>;

Mailbox take_mailbox();

}  // namespace pskel::detail
