// Measurements that hold for a rule on grids of about one size, for as long as the program lasts.
#pragma once

#include <bit>
#include <mutex>
#include <tuple>

#include "planning/planner.hpp"

namespace pskel::detail {

// What was measured for such runs before, or else what `measure` gives now, which may be nothing.
// Each type of Value has a memory of its own. Counts of steps from 64 up are alike.
template <class Value>
std::optional<Value> recall(const RunKind& kind, std::int64_t steps, int threads,
                            const std::function<std::optional<Value>()>& measure) {
  const auto bits = [](Index count) { return std::bit_width(static_cast<std::uint64_t>(count)); };
  const std::tuple key(reinterpret_cast<std::uintptr_t>(kind.rule), kind.gpu, kind.points,
                       bits(kind.extent.volume()), bits(smaller<Index>(steps, 64)), threads);
  // Never destroyed, because a global's destructor may run a Stencil.
  static auto& mutex = *new std::mutex;
  static auto& known = *new std::map<decltype(key), Value>;

  std::unique_lock lock(mutex);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  lock.unlock();
  const std::optional<Value> value = measure();
  lock.lock();
  return value ? std::optional(known.emplace(key, *value).first->second) : std::nullopt;
}

}  // namespace pskel::detail
