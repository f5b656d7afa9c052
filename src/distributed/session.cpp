#include "pskel/distributed/session.hpp"

#include <exception>

#include "distributed/machine.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel {

MpiSession::MpiSession() : exceptions_at_start_(std::uncaught_exceptions()) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (ended != 0)
    throw Error("MPI cannot start again once it has ended: keep one MpiSession for all of main");
  if (started == 0) {
    detail::check_launcher_starts_mpi();
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    started_mpi_ = true;
  }
  team_ = detail::Team::of(MPI_COMM_WORLD);
  detail::check_processes_are_joined(team_->size());
  team_->together([&] { detail::share_machine(*team_); });
}

// During an exception the others may be stuck in the program's own MPI calls. If they do not
// answer, this process ends without MPI_Finalize, and the launcher then ends them all.
MpiSession::~MpiSession() {
  int ended = 0;
  MPI_Finalized(&ended);
  if (ended != 0) return;
  const bool all_left = team_->leave(std::uncaught_exceptions() > exceptions_at_start_);
  if (all_left && started_mpi_) MPI_Finalize();
}

bool MpiSession::is_launched() { return detail::has_launcher(); }

int MpiSession::rank() const noexcept { return team_->process(); }
int MpiSession::ranks() const noexcept { return team_->size(); }

void MpiSession::together(const std::function<void()>& work) const { team_->together(work); }

double MpiSession::greatest(double value) const {
  team_->roll_call({{"the call", "greatest"}});
  team_->combine(&value, 1, MPI_DOUBLE, MPI_MAX);
  return value;
}

}  // namespace pskel
