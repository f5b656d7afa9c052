#include "skeletons/placement.hpp"

#include <limits>

#include "skeletons/admission.hpp"

namespace pskel::detail {

Placement::Placement(const Job& job, Device device)
    : job_(job),
      device_(device),
      checked_(is_checked(job.options)),
      problem_{job.domain,
               {job.source.storage().cell_bytes()},
               job.steps,
               1,
               job.overrides,
               {},
               job.kernels.rows_together} {
  const RunOptions& options = job.options;
  if (options.stream != nullptr) transfers.stream = options.stream;
  for (const auto& field : job.fields)
    problem_.layer_bytes.push_back(field->storage().cell_bytes());
  // Only the one-step engines look at each read.
  if (!checked_) {
    problem_.most_depth =
        options.fused_steps > 0 ? options.fused_steps : std::numeric_limits<int>::max();
  }

  const Domain& domain = job.domain;
  key_ = {reinterpret_cast<void (*)()>(job.kernels.step_cells), domain.extent, domain.radius,
          domain.points};
  for (int axis = 0; axis < domain.rank; ++axis)
    key_.periodic_axes |= (domain.is_periodic(axis) ? 1 : 0) << axis;
  if (device == Device::cuda) {
    gpu_ = survey_kernels(job.kernels.gpu, problem_);
    key_.gpu = current_gpu().index;
  } else if (device == Device::openmp) {
    cpu_ = cpu_info();
    if (options.threads > 0) cpu_.threads = options.threads;
    key_.threads = cpu_.threads;
  }
  if (job.tuned && job.tuned->key == key_) problem_.tuned = job.tuned->phase;
}

Plan Placement::plan() const {
  if (device_ == Device::sequential) return plan_sequential(problem_);
  return device_ == Device::cuda ? plan_cuda(problem_, gpu_) : plan_openmp(problem_, cpu_);
}

std::vector<Phase> Placement::candidates() const {
  if (device_ == Device::sequential) return plan_sequential(problem_);
  const auto most_depth =
      static_cast<int>(smaller<std::int64_t>(problem_.steps, problem_.most_depth));
  return device_ == Device::cuda ? cuda_candidates(problem_, gpu_, most_depth)
                                 : openmp_candidates(problem_, cpu_, most_depth);
}

bool Placement::is_estimated() const {
  return !problem_.tuned && !job_.overrides.engine && job_.options.fused_steps == 0;
}

std::unique_ptr<Engine> Placement::make_engine(const Plan& plan) {
  const Work work{job_.rule, job_.kernels, problem_, plan, job_.options.flush_denormals};
  if (device_ == Device::sequential) return make_sequential_engine(work);
  if (device_ == Device::cuda) return make_cuda_engine(work, checked_, transfers);
  return make_openmp_engine(work);
}

Pass Placement::first_pass() {
  if (first_pass_) return *first_pass_;
  const auto bring = [&](Grid& grid) {
    grid.settle(transfers);
    return grid.read(side(), transfers);
  };
  Pass pass{job_.domain, {bring(job_.source)}, nullptr, job_.source.step(), 0, checked_, nullptr};
  for (std::size_t field = 0; field < job_.fields.size(); ++field) {
    pass.inputs[field + 1] = bring(*job_.fields[field]);
  }
  first_pass_ = pass;
  return pass;
}

}  // namespace pskel::detail
