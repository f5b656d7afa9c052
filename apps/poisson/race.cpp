#include "poisson/race.hpp"

#include <algorithm>
#include <cmath>

#include "support/driver.hpp"
#include "support/precision.hpp"

namespace poisson {

Race::Race(std::vector<Method> methods, std::function<double(const Grid&)> measure,
           double tolerance)
    : methods_(std::move(methods)),
      measure_(std::move(measure)),
      tolerance_(tolerance),
      first_residual_(measure_(methods_.front().u)) {
  for (Method& method : methods_) method.checks = {{0, first_residual_ > 0 ? 1.0 : 0.0}};
}

std::int64_t Race::step() const {
  return std::ranges::max_element(methods_, {}, &Method::step)->step;
}

bool Race::has_overflowed() const {
  return !std::ranges::all_of(methods_,
                              [](const Method& method) { return app::all_finite(method.u); });
}

pskel::Report Race::advance(std::int64_t steps, std::int64_t last_step) {
  const std::int64_t start = step();
  pskel::Report total = methods_.front().advance(methods_.front().u, 0);
  for (Method& method : methods_) {
    while (!has_converged(method) && method.step < start + steps) {
      // Checks grow 3% rarer each time, so that they cost little and still stop a method in time.
      const std::int64_t checked = method.checks.back().step;
      const std::int64_t next_check = checked + std::min(1 + checked / 32, last_step - checked);
      const std::int64_t stop = std::min(next_check, start + steps);
      const pskel::Report part = method.advance(method.u, stop - method.step);
      app::add_to(total, part);
      method.step = stop;
      method.seconds += part.seconds;
      if (stop == next_check) method.checks.push_back({stop, measure_(method.u) / first_residual_});
    }
  }
  total.steps = step() - start;
  total.converged =
      std::ranges::all_of(methods_, [&](const Method& method) { return has_converged(method); });
  return total;
}

app::Facts Race::facts(const Problem& problem) const {
  app::Facts all;
  for (const Method& method : methods_) {
    app::Facts facts;
    facts.add_count("steps", method.step)
        .add_number("seconds", method.seconds)
        .add_truth("converged", has_converged(method));
    facts.add_number("residual", first_residual_ > 0 ? measure_(method.u) / first_residual_ : 0);
    double error = 0;
    for (std::int64_t index = 0; index < problem.exact.size(); ++index) {
      error = std::max(error, std::abs(method.u.data()[index] - problem.exact.data()[index]));
    }
    if (!problem.exact.empty()) facts.add_number("error", error);
    all.add_group(method.name, facts);
  }
  return all;
}

}  // namespace poisson
