// Whether a run's arguments are sound. These checks throw, and change nothing.
#pragma once

#include "pskel/skeletons/job.hpp"
#include "skeletons/choice.hpp"

namespace pskel::detail {

void check_options(const RunOptions& options);

// Throws unless both have one shape, and lie in the same processes. A number of 0 is left unsaid.
void check_alike(const char* what, std::size_t number, const Operand& other, const Operand& grid);

// Once for a run, and then once for each of its jobs.
void check_request(const Request& request);
void check_job(const Job& job);

bool is_checked(const RunOptions& options);

}  // namespace pskel::detail
