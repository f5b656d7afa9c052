// Whether a run's arguments are sound. These checks throw, and change nothing.
#pragma once

#include <string>

#include "pskel/skeletons/job.hpp"
#include "skeletons/choice.hpp"

namespace pskel::detail {

void check_options(const RunOptions& options);
void check_same_shape(const std::string& what, const Grid& other, const Grid& grid);

// Once for a run, and then once for each of its jobs.
void check_request(const Request& request);
void check_job(const Job& job);

bool is_checked(const RunOptions& options);

Needs needs_of(const Job& job);

}  // namespace pskel::detail
