// Makes the compiler build the classic interface's kernels. It is never run.
#include <PSkel.h>

using namespace PSkel;

namespace PSkel {

__parallel__ void stencilKernel(Array2D<float>& input, Array2D<float>& output, Mask2D<float>& mask,
                                Args<float>& gains, size_t row, size_t column) {
  output(row, column) = gains(column) * (input(row, column - 1) + mask.get(0, input, row, column));
}

}  // namespace PSkel

void use(Stencil2D<Array2D<float>, Mask2D<float>, Args<float>>& stencil) {
  stencil.runIterativePartition(2, 0.5);
}
