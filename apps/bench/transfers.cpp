// An Array's way to the GPU and back, beside cudaMemcpy from pinned memory.
#include <algorithm>
#include <numeric>
#include <pskel/pskel.hpp>
#include <utility>

#include "bench/measure.hpp"

namespace bench {
namespace {

using Word = std::uint32_t;

Result measure_transfer(bool uploads, const Settings& settings) {
  const int side = std::max(1, static_cast<int>(16384 * settings.scale));
  pskel::Array<Word, 2> array(side, side);
  std::iota(array.begin(), array.end(), Word{0});
  pskel::PinnedBuffer<Word> pinned(array.size());
  pskel::DeviceBuffer<Word> on_gpu(array.size());
  std::copy(array.begin(), array.end(), pinned.begin());

  // Asking for one side, not as const, makes the other stale. The first trip pins the Array.
  const auto upload = [&] { array.device_data(); };
  const auto download = [&] { array.data(); };
  upload();
  download();
  pskel::copy_to_device(on_gpu, pinned);
  const auto bytes = static_cast<double>(pinned.size_in_bytes());
  const std::vector<Rate> rates =
      measure_rates({{bytes, upload},
                     {bytes, [&] { pskel::copy_to_device(on_gpu, pinned); }},
                     {bytes, download},
                     {bytes, [&] { pskel::copy_to_host(pinned, on_gpu); }}},
                    settings.repeats);

  // Wipe the host's cells behind the Array's back, so that only a real download restores them.
  Word* const cells = array.data();
  upload();
  std::fill_n(cells, array.size(), Word{0});
  const std::int64_t wrong =
      std::transform_reduce(array.begin(), array.end(), pinned.begin(), std::int64_t{0},
                            std::plus(), std::not_equal_to());
  return {.size = std::to_string(pinned.size_in_bytes() >> 20) + " MiB",
          .unit = "GB/s",
          .pskel = rates[uploads ? 0 : 2],
          .copy = rates[uploads ? 1 : 3],
          .wrong_cells = wrong};
}

}  // namespace

std::vector<Case> transfer_cases() {
  return {{"upload", [](const Settings& settings) { return measure_transfer(true, settings); }},
          {"download", [](const Settings& settings) { return measure_transfer(false, settings); }}};
}

}  // namespace bench
