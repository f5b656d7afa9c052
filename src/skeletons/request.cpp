// A request becomes one job for each stretch of steps between the observer's calls. Each job starts
// afresh, so it sees whatever the observer did: to the cells, the fields, the Args or the functor.
#include <cmath>
#include <limits>

#include "pskel/skeletons/job.hpp"
#include "runtime/text.hpp"
#include "skeletons/admission.hpp"
#include "skeletons/share.hpp"

namespace pskel::detail {
namespace {

void add_stretch(Report& whole, const Report& stretch) {
  Report sum = stretch.fused_steps >= whole.fused_steps ? stretch : whole;
  sum.steps = whole.steps + stretch.steps;
  sum.seconds = whole.seconds + stretch.seconds;
  sum.bytes_to_device = whole.bytes_to_device + stretch.bytes_to_device;
  sum.bytes_to_host = whole.bytes_to_host + stretch.bytes_to_host;
  sum.converged = stretch.converged;
  if (stretch.note.size() > sum.note.size()) sum.note = stretch.note;
  sum.residual = std::isnan(stretch.residual) ? whole.residual : stretch.residual;
  whole = sum;
}

Report run_observed(const Request& request, const Submit& submit) {
  const std::int64_t every = request.options.every;
  Report report;
  for (Request stretch = request;; stretch.steps_before = report.steps) {
    stretch.steps = smaller(every, request.steps - report.steps);
    const Report last = submit(stretch);
    add_stretch(report, last);
    if (last.steps < every) break;
    const bool goes_on = request.options.observer(request.target().step());
    if (!(request.in.share ? request.in.share->all_agree(goes_on) : goes_on)) break;
    const bool has_settled = request.goal != nullptr && last.residual <= request.goal->tolerance;
    if (has_settled || report.steps == request.steps) break;
  }
  return report;
}

}  // namespace

Report run_request(Request request, const Submit& submit) {
  // The greatest count is how users say "no limit", and must not overflow the grid's.
  Converge goal;
  if (request.goal != nullptr) {
    goal = *request.goal;
    const std::int64_t room =
        std::numeric_limits<std::int64_t>::max() - larger<std::int64_t>(request.source().step(), 0);
    request.steps = goal.max_steps = smaller(goal.max_steps, room);
    request.goal = &goal;
  }

  const ProfileRange range("pskel run");
  const bool is_observed = request.options.observer && request.to_tune == nullptr;
  Report report;
  together(request.in, [&] {
    check_request(request);
    if (request.in.share) request.in.share->compare(request);
    if (is_observed && request.to_plan != nullptr) {
      request.steps = smaller(request.steps, request.options.every);
    }
    report =
        is_observed && request.to_plan == nullptr ? run_observed(request, submit) : submit(request);
  });
  complete(report, shape_of(request.in).extent.volume());
  return report;
}

}  // namespace pskel::detail
