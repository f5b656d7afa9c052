#include "bench/measure.hpp"

#include <algorithm>
#include <chrono>

namespace bench {

double seconds_for(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int fastest_variant(int variants, int steps,
                    const std::function<void(int steps, int variant)>& take) {
  std::vector<double> seconds;
  for (int variant = 0; variant < variants; ++variant) {
    take(1, variant);  // CUDA loads a kernel at its first launch.
    seconds.push_back(seconds_for([&] { take(steps, variant); }));
  }
  return static_cast<int>(std::ranges::min_element(seconds) - seconds.begin());
}

std::vector<Rate> measure_rates(const std::vector<Job>& jobs, std::int64_t repeats) {
  std::vector<std::vector<double>> samples(jobs.size());
  for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      samples[job].push_back(jobs[job].amount / seconds_for(jobs[job].work) / 1e9);
    }
  }
  std::vector<Rate> rates;
  for (std::vector<double>& sorted : samples) {
    std::ranges::sort(sorted);
    const double median = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
    rates.push_back({median, (sorted.back() - sorted.front()) / median});
  }
  return rates;
}

}  // namespace bench
