#include "execution/injector.hpp"

#include <algorithm>

#include "pskel/runtime/copy.hpp"

namespace pskel::detail {

void Injector::attach(Pass& pass, const Planner& planner, const Run& run, Transfers& transfers) {
  if (planner.program.injecting == Injecting::never) return;
  const std::vector<PointSource>& sources = run.sources->all;
  const Index count = std::ssize(sources);
  std::vector<Inlet> inlets;
  for (Index number = 0; number < count; ++number) {
    for (const auto& [cell, weight] : sources[number].corners)
      inlets.push_back({cell, weight, number, sources[number].member});
  }
  std::ranges::sort(inlets, [](const Inlet& one, const Inlet& other) {
    return one.cell == other.cell ? one.source < other.source
                                  : is_earlier_in_memory(one.cell, other.cell);
  });

  const Index value_count = count * run.steps;
  on_host_ = Allocation(Space::host, value_count * sizeof(double) + inlets.size() * sizeof(Inlet));
  auto* values = static_cast<double*>(on_host_.data());
  const Index skipped = run.source().step() - run.sources->first_step;
  for (Index step = 0; step < run.steps; ++step) {
    for (Index number = 0; number < count; ++number)
      values[step * count + number] = sources[number].series[skipped + step];
  }
  std::ranges::copy(inlets, reinterpret_cast<Inlet*>(values + value_count));

  if (planner.device == Device::cuda) {
    on_device_ = Allocation(Space::device, on_host_.bytes());
    copy_bytes(CopyDirection::host_to_device, on_device_.data(), values, on_host_.bytes(),
               transfers.stream);
    transfers.bytes_to_device += static_cast<Index>(on_host_.bytes());
    values = static_cast<double*>(on_device_.data());
  }
  pass.injection = {reinterpret_cast<const Inlet*>(values + value_count), std::ssize(inlets),
                    values, count, run.source().step()};
}

}  // namespace pskel::detail
