// Measurements that hold for a rule on grids of about one size, for as long as the program runs.
#pragma once

#include <bit>
#include <map>
#include <mutex>
#include <tuple>

#include "pskel/engines/phase.hpp"

namespace pskel::detail {

// Each place that calls this has a memory of its own. Counts of steps from 64 up are alike.
template <class Value, class Measure>
Value remembered(const Tuned::Key& run, std::int64_t steps, int threads, const Measure& measure) {
  const auto size_of = [](Index count) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count)));
  };
  using Key = std::tuple<std::uintptr_t, int, int, int, int, int>;
  const Key key{
      reinterpret_cast<std::uintptr_t>(run.rule), run.gpu, run.points, size_of(run.extent.volume()),
      size_of(smaller<Index>(steps, 64)),         threads};

  // Never destroyed, because a global's destructor may run a Stencil.
  static auto& values = *new std::map<Key, Value>;
  static std::mutex mutex;
  if (const std::scoped_lock lock(mutex); values.contains(key)) return values.at(key);
  const Value value = measure();
  const std::scoped_lock lock(mutex);
  return values.emplace(key, value).first->second;
}

}  // namespace pskel::detail
