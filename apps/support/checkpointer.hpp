// Does what --checkpoint, --checkpoint-every and --resume ask.
#pragma once

#include <cstdint>
#include <string>

#include "support/settings.hpp"
#include "support/state.hpp"

namespace app {

class Checkpointer {
 public:
  // Restores the state, if that is asked.
  Checkpointer(const State& state, const Settings& settings);

  // The most steps that may follow this one before a checkpoint is due.
  std::int64_t steps_until_due(std::int64_t step) const;

  // The run has reached `step`, after so many more seconds.
  void save_if_due(std::int64_t step, double seconds);
  void save();

 private:
  const State& state_;
  const Settings& settings_;
  std::string parameters_;
  double unsaved_seconds_ = 0;
};

}  // namespace app
