#include "containers/binding.hpp"

#include "pskel/containers/view.hpp"
#include "pskel/runtime/copy.hpp"

namespace pskel::detail {
namespace {

thread_local const Binding::Open* open_binding = nullptr;

}  // namespace

Binding::Binding(const void* functor, CopyFunction copy, const Terms& terms) {
  if (terms.side == Side::device && terms.notes_faults) {
    const Fault none;
    note_ = DeviceBuffer<Fault>(1);
    copy_bytes(CopyDirection::host_to_device, note_.data(), &none, sizeof(none),
               terms.transfers.stream);
  }
  const Open open{terms, note_.data()};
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

void Binding::throw_any_fault(StreamHandle stream) const {
  if (note_.empty()) return;
  Fault fault;
  copy_bytes(CopyDirection::device_to_host, &fault, note_.data(), sizeof(fault), stream);
  if (fault.kind != Fault::none) throw_fault(fault);
}

void offer_to_run(Grid& grid, const void*& cells, Fault*& note) {
  if (open_binding == nullptr) return;
  const Binding::Terms& terms = open_binding->terms;
  if (terms.written != nullptr && grid.overlaps(*terms.written)) {
    throw Error("a view shares storage with the grid being written: take the view of a clone()");
  }
  cells = grid.bring(terms.side, terms.transfers);
  note = open_binding->note;
}

}  // namespace pskel::detail
