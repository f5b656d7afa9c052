// What comes before a plan: whether a job may run, and where.
#pragma once

#include <string>

#include "pskel/skeletons/job.hpp"

namespace pskel::detail {

// Throws if the job or its options are unsound. It changes nothing.
void check_job(const Job& job);

bool is_checked(const RunOptions& options);

struct DeviceChoice {
  Device device;
  std::string note;
};

DeviceChoice choose_device(const Job& job);

}  // namespace pskel::detail
