#include "containers/binding.hpp"

#include <atomic>
#include <new>

#include "pskel/containers/view.hpp"
#include "pskel/runtime/check.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

thread_local const Binding::Open* open_binding = nullptr;

static_assert(sizeof(Fault) <= mailbox_bytes);

}  // namespace

Binding::Binding(const void* functor, CopyFunction copy, const Terms& terms)
    : record_(terms.side == Side::device ? new(take_mailbox().release()) Fault : nullptr) {
  const Open open{terms, record_.get()};
  open_binding = &open;
  try {
    copy_ = copy(functor);
  } catch (...) {
    open_binding = nullptr;
    throw;
  }
  open_binding = nullptr;
}

const Binding::Open* Binding::open() { return open_binding; }

bool Binding::has_fault() const { return record_ && std::atomic_ref(record_->kind) != Fault::none; }

void Binding::throw_any_fault() const {
  if (has_fault()) throw_fault(*record_);
}

void Binding::Open::refuse_if_written(const Storage& cells, const char* what) const {
  if (terms.written == nullptr || !cells.overlaps(terms.written->storage())) return;
  throw Error(
      text(what, " shares storage with the grid being written: give the functor a clone()"));
}

void offer_to_run(Fault*& record) noexcept {
  if (open_binding != nullptr) record = open_binding->record;
}

void offer_to_run(const Grid& grid) {
  if (open_binding != nullptr) open_binding->refuse_if_written(grid.storage(), "an Array");
}

void offer_to_run(Grid& grid, const void*& cells) {
  if (open_binding == nullptr) return;
  open_binding->refuse_if_written(grid.storage(), "a view");
  cells = grid.bring(open_binding->terms.side, open_binding->terms.transfers);
}

}  // namespace pskel::detail
