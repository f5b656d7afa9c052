// Does what --checkpoint, --checkpoint-every, --resume and --overwrite ask.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/film.hpp"
#include "support/saver.hpp"
#include "support/settings.hpp"
#include "support/state.hpp"

namespace app {

class Checkpointer {
 public:
  Checkpointer(const State& state, Film& film, const Settings& settings);

  // The checkpoint, and the files that it keeps beside it.
  std::vector<std::string> paths() const;

  // Restores the state and the film, if that is asked. Otherwise it refuses to lose an earlier run.
  void start();

  // The most steps that may follow this one before a checkpoint is due.
  std::int64_t steps_until_due(std::int64_t step) const;

  // The run has reached `step`, after so many more seconds.
  bool is_due(std::int64_t step, double seconds);

  // Returns whether there is now a checkpoint of this step.
  bool save(std::int64_t step, Saver& saver);

 private:
  void resume();
  std::string frames_path() const { return settings_.checkpoint + ".frames"; }

  const State& state_;
  Film& film_;
  const Settings& settings_;
  std::string parameters_;
  bool has_resumed_ = false;
  std::int64_t saved_step_ = -1;
  double unsaved_seconds_ = 0;
};

}  // namespace app
