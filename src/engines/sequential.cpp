#include "engines/denormals.hpp"
#include "engines/engine.hpp"

namespace pskel::detail {
namespace {

class SequentialEngine final : public Engine {
 public:
  explicit SequentialEngine(const Work& work) : work_(work) {}

  void advance(const Phase& /*phase*/, const Pass& pass) override {
    const DenormalFlush flush(work_.flushes_denormals);
    work_.kernels.step_cells(work_.rule, pass, pass.domain.whole());
  }

 private:
  Work work_;
};

}  // namespace

std::unique_ptr<Engine> make_sequential_engine(const Work& work) {
  return std::make_unique<SequentialEngine>(work);
}

}  // namespace pskel::detail
