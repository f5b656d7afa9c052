#include "pskel/containers/args.hpp"

#include <atomic>
#include <mutex>

#include "containers/binding.hpp"

namespace pskel::detail {

struct SharedArgs {
  SharedArgs(Shape shape, std::size_t cell_bytes) : storage(shape, cell_bytes) {}

  Storage storage;
  std::atomic<std::int64_t> handles = 1;
  std::mutex mutex;  // Stencils on several threads may share one table.
};

namespace {

void* upload_counted(SharedArgs* args, Transfers& transfers) {
  if (args == nullptr) return nullptr;
  const std::scoped_lock lock(args->mutex);
  args->storage.copy_to(Side::device, transfers);
  return args->storage.cells(Side::device);
}

}  // namespace

void offer_to_run(SharedArgs* args, void*& device_cells) {
  const Binding::Open* const binding = Binding::open();
  if (binding == nullptr || args == nullptr) return;
  binding->refuse_if_written(args->storage, "an Args");
  if (binding->terms.side == Side::device)
    device_cells = upload_counted(args, binding->terms.transfers);
}

SharedArgs* create_args(Shape shape, std::size_t cell_bytes, void*& host_cells) {
  auto* const args = new SharedArgs(shape, cell_bytes);
  host_cells = args->storage.cells(Side::host);
  return args;
}

void retain(SharedArgs* args) noexcept {
  if (args != nullptr) ++args->handles;
}

void release(SharedArgs* args) noexcept {
  if (args != nullptr && --args->handles == 0) delete args;
}

void* upload(SharedArgs* args) {
  Transfers transfers;
  return upload_counted(args, transfers);
}

void download(SharedArgs* args) {
  if (args == nullptr) return;
  const std::scoped_lock lock(args->mutex);
  Transfers transfers;
  if (args->storage.cells(Side::device) != nullptr) args->storage.copy_to(Side::host, transfers);
}

}  // namespace pskel::detail
