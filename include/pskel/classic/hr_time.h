// The stopwatch that programs written for the original PSkel use.
#pragma once

#include <chrono>

struct hr_timer_t {
  std::chrono::steady_clock::time_point start;
  std::chrono::steady_clock::time_point end;
};

inline void hrt_start(hr_timer_t* timer) { timer->start = std::chrono::steady_clock::now(); }

inline void hrt_stop(hr_timer_t* timer) { timer->end = std::chrono::steady_clock::now(); }

/// The seconds from the start to the stop.
inline double hrt_elapsed_time(const hr_timer_t* timer) {
  return std::chrono::duration<double>(timer->end - timer->start).count();
}
