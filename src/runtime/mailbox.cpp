#include "runtime/mailbox.hpp"

#include <mutex>
#include <vector>

#include "pskel/runtime/check.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

// Pinned memory is slow to get, so mailboxes are kept for as long as the program lasts.
struct Mailboxes {
  std::mutex mutex;
  std::vector<void*> unused;
  std::size_t made = 0;
};

// Never destroyed, because a global's destructor may run a Stencil.
Mailboxes& mailboxes() {
  static auto& only = *new Mailboxes;
  return only;
}

}  // namespace

Mailbox take_mailbox() {
  auto& [mutex, unused, made] = mailboxes();
  const std::scoped_lock lock(mutex);
  void* mailbox = nullptr;
  if (unused.empty()) {
    unused.reserve(++made);  // So that returning one cannot fail.
    check(cuda_api::allocate(Space::pinned, mailbox, mailbox_bytes),
          "allocating pinned memory for a kernel's report");
  } else {
    mailbox = unused.back();
    unused.pop_back();
  }
  return Mailbox(mailbox);
}

void ReturnMailbox::operator()(void* mailbox) const noexcept {
  const std::scoped_lock lock(mailboxes().mutex);
  mailboxes().unused.push_back(mailbox);
}

}  // namespace pskel::detail
