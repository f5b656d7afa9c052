#include "containers/binding.hpp"

#include <atomic>
#include <mutex>
#include <vector>

#include "pskel/containers/view.hpp"
#include "pskel/runtime/check.hpp"
#include "runtime/cuda_api.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

thread_local const Binding::Open* open_binding = nullptr;

// Records of faults lie in pinned memory, which a kernel can write and the host can read with no
// copy. That memory is slow to get, so they are kept for as long as the program lasts.
class Records {
 public:
  // Never destroyed, because a global's destructor may run a Stencil.
  static Records& all() {
    static auto& only = *new Records;
    return only;
  }

  Fault* take() {
    const std::scoped_lock lock(mutex_);
    if (unused_.empty()) {
      unused_.reserve(++made_);  // So that giving one back cannot fail.
      void* memory = nullptr;
      check(cuda_api::allocate(Space::pinned, memory, sizeof(Fault)),
            "allocating a fault's record");
      return new (memory) Fault;
    }
    Fault* const record = unused_.back();
    unused_.pop_back();
    return new (record) Fault;
  }

  void give_back(Fault* record) noexcept {
    const std::scoped_lock lock(mutex_);
    unused_.push_back(record);
  }

 private:
  std::mutex mutex_;
  std::vector<Fault*> unused_;
  std::size_t made_ = 0;
};

}  // namespace

Binding::Binding(const void* functor, CopyFunction copy, const Terms& terms)
    : record_(terms.side == Side::device ? Records::all().take() : nullptr) {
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

void Binding::ReturnRecord::operator()(Fault* record) const noexcept {
  Records::all().give_back(record);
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
