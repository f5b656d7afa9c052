// Measurements that hold for a rule on grids of about one size, for as long as the program runs.
#pragma once

#include <bit>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "pskel/engines/phase.hpp"

namespace pskel::detail {

// A handle to what is known of one kind of run. Each type of Value has a memory of its own.
template <class Value>
class Memo {
 public:
  // Counts of steps from 64 up are alike.
  Memo(const Tuned::Key& run, std::int64_t steps, int threads)
      : key_{reinterpret_cast<std::uintptr_t>(run.rule),
             run.gpu,
             run.points,
             bits_of(run.extent.volume()),
             bits_of(smaller<Index>(steps, 64)),
             threads} {}

  std::optional<Value> recall() const {
    const std::scoped_lock lock(memory().mutex);
    const auto known = memory().values.find(key_);
    return known != memory().values.end() ? std::optional(known->second) : std::nullopt;
  }

  template <class Measure>
  Value recall_or(const Measure& measure) const {
    if (const std::optional<Value> known = recall()) return *known;
    const Value value = measure();
    const std::scoped_lock lock(memory().mutex);
    return memory().values.emplace(key_, value).first->second;
  }

 private:
  using Key = std::tuple<std::uintptr_t, int, int, int, int, int>;

  struct Memory {
    std::mutex mutex;
    std::map<Key, Value> values;
  };

  // Never destroyed, because a global's destructor may run a Stencil.
  static Memory& memory() {
    static auto& only = *new Memory;
    return only;
  }

  static int bits_of(Index count) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count)));
  }

  Key key_;
};

}  // namespace pskel::detail
