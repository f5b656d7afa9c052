// Lets a child of fork() go on using the library. It inherits neither threads nor CUDA's state.
#pragma once

namespace pskel::detail {

// How many calls of fork() lie between the program's start and this process.
int fork_generation() noexcept;

}  // namespace pskel::detail
