#include "engines/cellwise.hpp"

#include <array>
#include <cstring>
#include <memory>

#include "engines/openmp/team.hpp"
#include "pskel/containers/patch.hpp"
#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/engines/openmp/tuning.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/launch.hpp"
#include "runtime/cuda_api.hpp"
#include "runtime/mailbox.hpp"

namespace pskel::detail {
namespace {

Index cells_to_a_total(const CellwiseKernels& kernels, const Venue& venue) {
  return venue.side == Side::host ? stretch_cells : kernels.block_cells;
}

}  // namespace

std::shared_ptr<void> own_functor(void* functor, void (*destroy)(void*)) {
  return {functor, destroy};
}

void map_cells(const CellwiseKernels& kernels, const void* functor, Operands operands,
               const Venue& venue, std::size_t total_bytes) {
  const Index pieces = div_up(operands.count, cells_to_a_total(kernels, venue));
  if (venue.side == Side::device) {
    std::array<void*, 2> arguments{const_cast<void*>(functor), &operands};
    const cuda_api::Launch shape{
        kernels.on_gpu, static_cast<unsigned>(pieces), {cellwise_threads, 1, 1}, 0, venue.stream};
    check(cuda_api::launch(shape, arguments.data()), "launching a map or a reduction");
    return;
  }
  in_team(threads_for(operands.count, venue.threads), venue.flushes_denormals, [&] {
    Operands own = operands;
    std::vector<Allocation> copies;
    copies.reserve(venue.split_inputs.size());
    for (const SplitInput& input : venue.split_inputs) {
      copies.emplace_back(Space::host, smaller(stretch_cells, operands.count) * input.cell_bytes);
    }
    for_own_share(pieces, [&](Index piece) {
      const Index first = piece * stretch_cells;
      const Index count = smaller(stretch_cells, operands.count - first);
      for (std::size_t number = 0; number < copies.size(); ++number) {
        const SplitInput& input = venue.split_inputs[number];
        input.fetch(first, count, copies[number].data());
        own.inputs[input.number] =
            Patch::dense(copies[number].data(), {}, input.cell_bytes).address({-first, 0, 0});
      }
      kernels.on_cpu(functor, own, first, count,
                     static_cast<std::byte*>(operands.output) + piece * total_bytes);
    });
  });
}

int threads_for(Index cells, int most) {
  return static_cast<int>(smaller<Index>(div_up(cells, stretch_cells), most));
}

void fold_cells(const FoldKernels& kernels, const void* functor, const Operands& operands,
                const Venue& venue, Allocation& scratch, void* total) {
  const auto write_totals = [&](void* totals) {
    Operands cells = operands;
    cells.output = totals;
    map_cells(kernels.of_cells, functor, cells, venue, kernels.total_bytes);
  };
  fold_totals(kernels, functor, div_up(operands.count, cells_to_a_total(kernels.of_cells, venue)),
              write_totals, venue, scratch, total);
}

void fold_totals(const FoldKernels& kernels, const void* functor, Index count,
                 const std::function<void(void* totals)>& write_totals, const Venue& venue,
                 Allocation& scratch, void* total) {
  // Each round folds the totals of the one before. They take turns with two parts of the scratch.
  const Index shrinkage = cells_to_a_total(kernels.of_totals, venue);
  const std::size_t first_bytes = align_up(count * kernels.total_bytes, allocation_alignment);
  const std::size_t bytes = first_bytes + div_up(count, shrinkage) * kernels.total_bytes;
  const Space space = space_of(venue.side);
  if (scratch.bytes() < bytes || scratch.space() != space) scratch = Allocation(space, bytes);
  auto* totals = static_cast<std::byte*>(scratch.data());
  std::byte* next = totals + first_bytes;

  // A mailbox spares the GPU's last total a copy, which takes longer than a small fold.
  const bool is_mailed = venue.side == Side::device && kernels.total_bytes <= mailbox_bytes;
  const Mailbox mailbox = is_mailed ? take_mailbox() : nullptr;
  const auto place_for = [&](Index many, std::byte* part) {
    return is_mailed && many == 1 ? mailbox.get() : part;
  };

  write_totals(place_for(count, totals));
  const Venue for_totals{venue.side, venue.threads, venue.stream, venue.flushes_denormals};
  for (; count > 1; count = div_up(count, shrinkage)) {
    map_cells(kernels.of_totals, functor,
              {{totals}, place_for(div_up(count, shrinkage), next), count, {}}, for_totals,
              kernels.total_bytes);
    std::swap(totals, next);
  }
  if (is_mailed) wait_for(venue.stream);
  if (is_mailed || venue.side == Side::host) {
    std::memcpy(total, place_for(1, totals), kernels.total_bytes);
  } else {
    copy_bytes(CopyDirection::device_to_host, total, totals, kernels.total_bytes, venue.stream);
  }
}

}  // namespace pskel::detail
