// Fused passes with no second grid, which the literature calls a compressed grid. The output
// overlaps the input, shifted along the slowest axis. A pass goes a *band* of slices at a time,
// starting at the end that it shifts towards, so that it writes only where no later band reads.
#pragma once

#include "engines/engine.hpp"

namespace pskel::detail {

// The slices of a band, where the output is shifted by `shift` of them. With 0, there is one band.
Index band_slices(const Domain& domain, Index shift, int levels);

// A pass whose output does not overlap its input goes straight to `engine`.
std::unique_ptr<Engine> make_shifting_engine(const Program& program, std::unique_ptr<Engine> engine,
                                             StreamHandle stream);

}  // namespace pskel::detail
