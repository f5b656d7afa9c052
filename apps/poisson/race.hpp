// Takes several methods through the same steps. Each drops out when it meets the tolerance.
#pragma once

#include <cstdint>
#include <functional>
#include <pskel/execution/report.hpp>
#include <string>
#include <vector>

#include "poisson/problem.hpp"
#include "support/facts.hpp"

namespace poisson {

struct Check {
  std::int64_t step;
  double residual;  // As a fraction of the first.
};

struct Method {
  std::string name;
  Grid u;
  std::function<pskel::Report(const Grid& u, std::int64_t steps)> advance;
  std::int64_t step = 0;
  double seconds = 0;
  std::vector<Check> checks;
};

class Race {
 public:
  // Every method starts from zeros. `measure` gives the size of a grid's residual.
  Race(std::vector<Method> methods, std::function<double(const Grid&)> measure, double tolerance);

  // The Report has converged when every method has. The run's last step is always checked.
  pskel::Report advance(std::int64_t steps, std::int64_t last_step);

  std::int64_t step() const;
  bool has_overflowed() const;
  const std::vector<Method>& methods() const { return methods_; }
  double tolerance() const { return tolerance_; }

  // Each method's steps, time and residual, and its largest error where the answer is known.
  app::Facts facts(const Problem& problem) const;

 private:
  bool has_converged(const Method& method) const {
    return method.checks.back().residual <= tolerance_;
  }

  std::vector<Method> methods_;
  std::function<double(const Grid&)> measure_;
  double tolerance_;
  double first_residual_;
};

}  // namespace poisson
