#include "engines/denormals.hpp"
#include "engines/engine.hpp"
#include "engines/recording.hpp"

namespace pskel::detail {
namespace {

class SequentialEngine final : public Engine {
 public:
  explicit SequentialEngine(const Work& work) : work_(work) {}

  void advance(const Phase& /*phase*/, const Pass& pass) override {
    const DenormalFlush flush(work_.flushes_denormals);
    work_.kernels.step_cells(work_.rule.functor(), pass, pass.target);
    record(pass, 1, pass.target, dense_patch(pass.output, pass.domain.extent),
           work_.problem.cell_bytes());
  }

 private:
  Work work_;
};

}  // namespace

std::unique_ptr<Engine> make_sequential_engine(const Work& work) {
  return std::make_unique<SequentialEngine>(work);
}

}  // namespace pskel::detail
