// Prints how pskel was built, and what it can run on here.
#include <iostream>
#include <pskel/runtime/device.hpp>

#include "support/command_line.hpp"

namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = kibibyte * kibibyte;

void print_build() {
  std::cout << "build: pskel " << app::version() << ", C++ compiler " << __VERSION__ << ", ";
#ifdef __CUDACC_VER_MAJOR__
  std::cout << "CUDA " << __CUDACC_VER_MAJOR__ << '.' << __CUDACC_VER_MINOR__ << " for";
  for (const int architecture : {__CUDA_ARCH_LIST__}) std::cout << " sm_" << architecture / 10;
  std::cout << '\n';
#else
  std::cout << "no CUDA\n";
#endif
}

void print_devices() {
  const pskel::CpuInfo cpu = pskel::cpu_info();
  std::cout << "CPU: " << cpu.threads << " threads, " << cpu.vector_bits << "-bit vectors, "
            << cpu.level2_bytes / kibibyte << " KiB of level 2 cache a core, "
            << cpu.memory_bytes / mebibyte << " MiB of memory\n";
  for (const pskel::GpuInfo& gpu : pskel::gpus()) {
    std::cout << "GPU " << gpu.index << ": " << gpu.name << ", sm_" << gpu.compute_capability
              << ", " << gpu.multiprocessors << " multiprocessors, " << gpu.memory_bytes / mebibyte
              << " MiB of memory\n";
  }
  if (pskel::gpus().empty()) std::cout << "GPU: none, because " << pskel::why_no_gpu() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  app::CommandLine flags("pskel-info", "Prints the build, the CPU and the GPUs.", "");
  return flags.run(argc, argv, [] {
    print_build();
    print_devices();
  });
}
