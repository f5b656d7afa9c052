#include "distributed/team.hpp"

#include <chrono>
#include <numeric>
#include <thread>
#include <utility>

#include "pskel/containers/geometry.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/hash.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

constexpr std::size_t most_in_a_message = 1 << 30;  // MPI counts in ints.
constexpr double hasty_seconds = 5;

template <class Visit>
void for_each_message(std::size_t count, const Visit& visit) {
  for (std::size_t first = 0; first < count; first += most_in_a_message) {
    visit(first, static_cast<int>(smaller(most_in_a_message, count - first)));
  }
}

bool is_mpi_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

int forget_team(MPI_Comm /*communicator*/, int /*key*/, void* team, void* /*state*/) {
  delete static_cast<std::shared_ptr<Team>*>(team);
  return MPI_SUCCESS;
}

std::string describe_current_exception() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of an unknown type";
  }
}

// Not negative, so that it can be negated.
std::int64_t hash_of_terms(const Terms& terms) {
  std::uint64_t hash = hash_of("");
  for (const Term& term : terms) hash = hash_of(term.value, hash_of(term.name, hash));
  return static_cast<std::int64_t>(hash / 2);
}

}  // namespace

std::shared_ptr<Team> Team::of(MPI_Comm communicator) {
  if (!is_mpi_running()) throw Error("MPI is not running: make a pskel::MpiSession first");
  if (communicator == MPI_COMM_NULL) throw Error("a DistributedArray cannot lie on MPI_COMM_NULL");
  static const int key = [] {
    int created = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_team, &created, nullptr);
    return created;
  }();
  std::shared_ptr<Team>* team = nullptr;
  int found = 0;
  MPI_Comm_get_attr(communicator, key, static_cast<void*>(&team), &found);
  if (found == 0) {
    team = new std::shared_ptr<Team>(std::make_shared<Team>(communicator));
    MPI_Comm_set_attr(communicator, key, team);
  }
  return *team;
}

Team::Team(MPI_Comm communicator) {
  MPI_Comm_dup(communicator, &communicator_);
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(communicator_, &process_);
  MPI_Comm_size(communicator_, &size_);

  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine_);
  MPI_Comm_rank(machine_, &process_on_machine_);
  MPI_Comm_size(machine_, &size_on_machine_);
}

Team::~Team() {
  if (!is_mpi_running()) return;
  MPI_Comm_free(&machine_);
  MPI_Comm_free(&communicator_);
}

bool Team::answer(Roll& roll, std::string& failure, bool is_hasty) {
  answers_ = roll;
  MPI_Request request{};
  MPI_Iallreduce(MPI_IN_PLACE, &answers_, 5, MPI_INT64_T, MPI_MIN, communicator_, &request);
  const Stopwatch stopwatch;
  for (int done = 0; is_hasty && done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
    if (stopwatch.seconds() > hasty_seconds) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  roll = answers_;

  if (roll.failed < size_) failure = text_from(static_cast<int>(roll.failed), failure);
  return true;
}

std::string Team::text_from(int from, std::string own) {
  auto length = static_cast<int>(own.size());
  MPI_Bcast(&length, 1, MPI_INT, from, communicator_);
  own.resize(length);
  MPI_Bcast(own.data(), length, MPI_CHAR, from, communicator_);
  return own;
}

// Compares term after term with process 0's. A process that has run out of terms is in another
// call.
std::string Team::find_difference(const Terms& terms) {
  for (std::size_t number = 0;; ++number) {
    const Term own = number < terms.size() ? terms[number] : Term{};
    const Term first{text_from(0, own.name), text_from(0, own.value)};
    int other = own.name == first.name && own.value == first.value ? size_ : process_;
    MPI_Allreduce(MPI_IN_PLACE, &other, 1, MPI_INT, MPI_MIN, communicator_);
    if (other == size_) continue;

    const Term second{text_from(other, own.name), text_from(other, own.value)};
    if (first.name == second.name) {
      return text("the processes must agree, but ", first.name, " is ", first.value,
                  " in process 0 and ", second.value, " in process ", other);
    }
    const Term& known = first.name.empty() ? second : first;
    return text("processes 0 and ", other, " must make the same calls in the same order, but ",
                known.name, " is ", known.value, " in only one of them");
  }
}

void Team::roll_call(const Terms& terms) {
  if (!is_mpi_running()) throw Error("MPI has ended, and with it every DistributedArray");
  const std::int64_t hash = hash_of_terms(terms);
  Roll roll{size_, size_, 0, hash, -hash};
  std::string failure;
  answer(roll, failure);
  const bool terms_differ = roll.hash != -roll.negated_hash;
  all_know_of_failure_ = roll.failed < size_ || roll.left < size_ || terms_differ;
  if (roll.failed < size_) throw Error(text("process ", roll.failed, ": ", failure));
  if (roll.left < size_)
    throw Error(text("process ", roll.left, " has ended, while the others still work"));
  if (terms_differ) throw Error(find_difference(terms));
}

void Team::together(const std::function<void()>& work) {
  all_know_of_failure_ = false;
  try {
    work();
  } catch (...) {
    if (!std::exchange(all_know_of_failure_, true) && is_mpi_running()) {
      Roll roll{process_, size_, 0};
      std::string failure = describe_current_exception();
      answer(roll, failure);
    }
    throw;
  }
  roll_call();
}

bool Team::leave(bool is_hasty) {
  for (Roll roll{}; roll.all_left == 0;) {
    roll = {size_, process_, 1};
    std::string failure;
    if (!answer(roll, failure, is_hasty)) return false;
  }
  return true;
}

void Team::combine(void* values, std::size_t count, MPI_Datatype type, MPI_Op operation) {
  roll_call();
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  for_each_message(count, [&](std::size_t first, int some) {
    MPI_Allreduce(MPI_IN_PLACE, static_cast<std::byte*>(values) + first * bytes, some, type,
                  operation, communicator_);
  });
}

void Team::broadcast(std::span<std::byte> bytes, int from) {
  roll_call();
  for_each_message(bytes.size(), [&](std::size_t first, int some) {
    MPI_Bcast(&bytes[first], some, MPI_BYTE, from, communicator_);
  });
}

std::string Team::broadcast(std::string text, int from) {
  roll_call();
  return text_from(from, std::move(text));
}

std::vector<std::byte> Team::gather_for_all(std::span<const std::byte> own) {
  std::vector<std::int64_t> sizes(size_);
  sizes[process_] = std::ssize(own);
  combine(sizes.data(), sizes.size(), MPI_INT64_T, MPI_SUM);
  const std::int64_t total = std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0});
  if (total > INT32_MAX)
    throw Error(text("the processes cannot trade ", total, " bytes of totals: the limit is 2 GiB"));

  const std::vector<int> counts(sizes.begin(), sizes.end());
  std::vector<int> starts(size_);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::vector<std::byte> all(total);
  roll_call();
  MPI_Allgatherv(own.data(), counts[process_], MPI_BYTE, all.data(), counts.data(), starts.data(),
                 MPI_BYTE, communicator_);
  return all;
}

void Team::start_sending(std::span<const std::byte> bytes, int to) {
  for_each_message(bytes.size(), [&](std::size_t first, int some) {
    MPI_Isend(&bytes[first], some, MPI_BYTE, to, 0, communicator_, &requests_.emplace_back());
  });
}

void Team::start_receiving(std::span<std::byte> bytes, int from) {
  for_each_message(bytes.size(), [&](std::size_t first, int some) {
    MPI_Irecv(&bytes[first], some, MPI_BYTE, from, 0, communicator_, &requests_.emplace_back());
  });
}

void Team::wait_for_messages() {
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

}  // namespace pskel::detail
