// The serial part is 3 / 35 of the work, so no count of threads gives as much as 12.
#include <cmath>

#include "lessons/lesson.hpp"

namespace {

double speed_up(double serial_part, int threads) {
  return 1 / (serial_part + (1 - serial_part) / threads);
}

double serial_part(double measured_speed_up, int threads) {
  return (threads / measured_speed_up - 1) / (threads - 1);
}

}  // namespace

int main() {
  const double part = serial_part(5.0, 8);
  lesson::check(std::abs(speed_up(part, 8) - 5.0) < 1e-12, "the formula undoes the law");
  lesson::check(std::abs(speed_up(part, 64) - 10.0) < 1e-12, "64 threads give a speed-up of 10");
}
