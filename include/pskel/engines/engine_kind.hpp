// What can carry a program out.
#pragma once

namespace pskel::detail {

enum class EngineKind {
  loop,     // Sequential: one level a pass, one cell at a time.
  rows,     // OpenMP: one level a pass, vectorised.
  rings,    // OpenMP: fused, in cache.
  leaning,  // OpenMP: fused, in cache, with no work repeated. It writes over its input.
  direct,   // CUDA: one level a pass.
  tiles,    // CUDA: fused, in shared memory.
  strips,   // CUDA: fused, in registers, with tiles around the rim.
  columns,  // CUDA, in 3D: fused, in registers along z and in shared memory across it.
  planes,   // CUDA, in 3D: fused, in rings of planes in shared memory.
  slabs,    // CUDA: a grid in the host's memory, which visits the others a slab at a time.
};

}  // namespace pskel::detail
