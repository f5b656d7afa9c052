// A run over several ranks. Each works on a copy of its box with a halo, so a run that fails leaves
// the grid as it was. A rank with no cells only takes part in the collective calls.
#include <cstring>

#include "distributed/exchange.hpp"
#include "distributed/machine.hpp"
#include "distributed/terms.hpp"
#include "pskel/runtime/error.hpp"
#include "skeletons/admission.hpp"

namespace pskel::detail {
namespace {

// A roll call makes every rank wait for the slowest, so most rounds go without.
constexpr int rounds_between_roll_calls = 16;

// Where fusing does not pay, an exchange for several steps still saves latency.
constexpr std::int64_t least_wanted_steps = 4;

// What the probes record in one advance, as a table that is zero but for this rank's own probes.
class OwnTraces final : public Traces {
 public:
  OwnTraces(const Traces& all, std::size_t cell_bytes) : cell_bytes_(cell_bytes) {
    points = all.points;
  }

  void reserve(Index steps) override {
    table_ = Allocation(Space::host, steps * points.size() * cell_bytes_);
  }

  void add(std::size_t point, const void* cells, Index stride, Index steps) override {
    for (Index step = 0; step < steps; ++step) {
      std::memcpy(trace(point, steps) + step * cell_bytes_,
                  static_cast<const std::byte*>(cells) + step * stride * cell_bytes_, cell_bytes_);
    }
  }

  void share_with_all(Team& team, Traces& all, Index steps) {
    team.combine(table_.data(), table_.bytes(), MPI_BYTE, MPI_BOR);
    for (std::size_t point = 0; point < points.size(); ++point)
      all.add(point, trace(point, steps), 1, steps);
  }

 private:
  std::byte* trace(std::size_t point, Index steps) const {
    return static_cast<std::byte*>(table_.data()) + point * steps * cell_bytes_;
  }

  std::size_t cell_bytes_;
  Allocation table_;
};

class DistributedStepper final : public Stepper {
 public:
  DistributedStepper(const Job& job, MpiShare& share, Device device, Transfers& transfers)
      : job_(job),
        share_(share),
        team_(share.team()),
        transfers_(transfers),
        cell_bytes_(job.source().storage().cell_bytes()) {
    if (device == Device::hybrid) {
      throw DeviceError(
          "each rank runs on one device: choose openmp or cuda, which may differ by rank");
    }
    GpuBytes own_bytes{};
    count_in(own_bytes, job.source());
    if (&job.target() != &job.source()) count_in(own_bytes, job.target());
    for (const Operand& field : job.fields) count_in(own_bytes, *field.grid);

    own_bytes.held += job.target().scratch_gpu_bytes();

    // A first part, with the least halo, only says how many steps suit this rank.
    std::int64_t wanted = 0;
    if (!share.owned.empty()) {
      part_ = std::make_unique<Part>(job, device, share.owned, 1, transfers, own_bytes);
      wanted = larger<std::int64_t>(
          part_->placement().plan(longest_advance(job)).front().depth / job.domain.stages,
          least_wanted_steps);
    }
    team_.combine(&wanted, 1, MPI_INT64_T, MPI_MAX);
    round_steps_ = steps_a_round(job, wanted, thinnest_share());
    if (part_)
      part_ = std::make_unique<Part>(job, device, share.owned, round_steps_, transfers, own_bytes);
  }

  void explain(RunPlan& plan) override {
    if (part_) part_->explain(plan);
    plan.why.emplace_back("The figures are those of this rank's share.");
  }

  void start() override {
    if (job_.traces != nullptr) traces_.emplace(*job_.traces, cell_bytes_);
    std::size_t widest = cell_bytes_;
    for (const Operand& field : job_.fields)
      widest = larger(widest, field.grid->storage().cell_bytes());
    if (part_) {
      part_->start(traces_ ? &*traces_ : nullptr, job_.target().swap_scratch({}));
      exchange_ =
          std::make_unique<Exchange>(share_, job_.domain, round_steps_, part_->side(), widest);
      job_.target().provide(part_->side());
    }
    check_machine_memory(team_);
    for (std::size_t layer = 0; layer <= job_.fields.size(); ++layer) load(layer);
    if (part_) part_->loaded();
  }

  void advance(std::int64_t steps) override {
    is_whole_ = false;
    if (traces_) traces_->reserve(steps);
    for (std::int64_t left = steps; left > 0;) {
      // A rank that fails keeps trading halos up to the next roll call, or the others would wait.
      team_.roll_call();
      std::exception_ptr failure;
      for (int round = 0; round < rounds_between_roll_calls && left > 0;
           ++round, left -= round_steps_) {
        if (part_) take_round(smaller(left, round_steps_), failure);
      }
      if (failure) std::rethrow_exception(failure);
    }
    if (part_) part_->deliver();
    if (traces_) traces_->share_with_all(team_, *job_.traces, steps);
    team_.roll_call();
    steps_done_ += steps;
    is_whole_ = true;
  }

  Change measure_step() override {
    if (part_) part_->remember();
    advance(1);
    is_whole_ = false;
    const Change own = part_ ? part_->change() : Change{};
    const std::vector<std::byte> all = team_.gather_for_all(std::as_bytes(std::span(&own, 1)));
    Change total;
    for (std::size_t at = 0; at < all.size(); at += sizeof(Change)) {
      Change next;
      std::memcpy(&next, &all[at], sizeof(next));
      total = merged(total, next);
    }
    is_whole_ = true;
    return total;
  }

  void finish(Report& report) override {
    if (!is_whole_) return;
    Grid& target = job_.target();
    target.set_step(job_.source().step() + steps_done_);
    report.ranks = team_.size();
    if (!part_) return;
    const Side side = part_->side();
    copy_piece({target.overwrite(side), share_.owned, side, job_.kernels.result_bytes},
               part_->result(), {share_.owned, {}}, transfers_);
    if (side == Side::device) wait_for(transfers_.stream);
    target.swap_scratch(part_->release_memory());
    part_->placement().describe(report);
  }

 private:
  Index thinnest_share() const {
    Index thinnest = INT32_MAX;
    for (int axis = 0; axis < 3; ++axis) {
      const Index count = share_.counts()[axis];
      if (count > 1) thinnest = smaller(thinnest, share_.whole.extent[axis] / count);
    }
    return thinnest;
  }

  void load(std::size_t layer) {
    Grid& grid = layer == 0 ? job_.source() : *job_.fields[layer - 1].grid;
    if (part_) {
      const Block own{grid.bring(part_->side(), transfers_), share_.owned, part_->side(),
                      grid.storage().cell_bytes()};
      copy_piece(part_->layer(layer), own, {share_.owned, {}}, transfers_);
      exchange_->pack(part_->layer(layer), transfers_);
    }
    team_.roll_call();
    if (!part_) return;
    exchange_->start(grid.storage().cell_bytes());
    exchange_->wait();
    exchange_->unpack(part_->layer(layer), transfers_);
  }

  // The interior advances while the halo travels. That repeats some work where the two meet. On one
  // machine's CPU it would gain nothing, since the cores themselves copy the messages.
  bool overlaps() const {
    return part_->side() == Side::device || team_.size_on_machine() < team_.size() ||
           job_.overrides.round_steps > 0;
  }

  void take_round(std::int64_t steps, std::exception_ptr& failure) {
    const auto attempt = [&](const auto& work) {
      try {
        if (!failure) work();
      } catch (...) {
        failure = std::current_exception();
      }
    };
    if (!std::exchange(halo_is_stale_, true)) return attempt([&] { part_->advance(steps); });

    const Block cells = part_->layer(0);
    attempt([&] { exchange_->pack(cells, transfers_); });
    exchange_->start(cell_bytes_);
    const auto receive = [&] {
      exchange_->wait();
      exchange_->unpack(cells, transfers_);
    };
    attempt([&] {
      if (overlaps()) return part_->advance(steps, receive);
      receive();
      part_->advance(steps);
    });
    exchange_->wait();
  }

  const Job& job_;
  MpiShare& share_;
  Team& team_;
  Transfers& transfers_;
  std::size_t cell_bytes_;
  std::int64_t round_steps_ = 1;
  std::optional<OwnTraces> traces_;
  std::unique_ptr<Part> part_;
  std::unique_ptr<Exchange> exchange_;
  std::int64_t steps_done_ = 0;
  bool halo_is_stale_ = false;
  bool is_whole_ = true;
};

}  // namespace

std::unique_ptr<Stepper> MpiShare::make_stepper(const Job& job, Device device,
                                                Transfers& transfers) {
  team_->roll_call(terms_of(job));
  return std::make_unique<DistributedStepper>(job, *this, device, transfers);
}

}  // namespace pskel::detail
