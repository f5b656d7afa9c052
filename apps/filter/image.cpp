#include "filter/image.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "support/cell_types.hpp"
#include "support/precision.hpp"
#include "support/text.hpp"
#include "support/values.hpp"

namespace filter {
namespace {

// Calls `action` with a value of the type of that name.
template <class Action>
void with_type(const std::string& type, Action action) {
  app::for_each_type(app::NumberTypes(), [&]<class T>(T sample) {
    if (app::type_name<T>() == type) action(sample);
  });
}

template <class T>
bool fits(double value) {
  using Limits = std::numeric_limits<T>;
  if (std::is_floating_point_v<T>)
    return !std::isfinite(value) || std::abs(value) <= double{std::numeric_limits<float>::max()} ||
           sizeof(T) == 8;
  const double whole = std::rint(value);
  return whole >= static_cast<double>(Limits::lowest()) &&
         whole < static_cast<double>(Limits::max()) + 1;
}

template <class T>
T rounded(double value) {
  if (fits<T>(value)) return static_cast<T>(std::is_integral_v<T> ? std::rint(value) : value);
  if (std::isnan(value)) return 0;
  return value < 0 ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
}

template <class T>
pskel::Array<pskel::Rgb<T>, 2> as_colour(const Image& image, double scale = 1) {
  const double* green = image.planes[image.planes.size() / 2].data();
  const double* blue = image.planes.back().data();
  return app::map_cells<pskel::Rgb<T>>(image.planes.front(), [&](double red) {
    return pskel::Rgb<T>{rounded<T>(scale * red), rounded<T>(scale * *green++),
                         rounded<T>(scale * *blue++)};
  });
}

template <class T>
pskel::Array<T, 3> as_channels(const Image& image) {
  pskel::Array<T, 3> samples(3, image.planes[0].width(), image.planes[0].height());
  T* sample = samples.data();
  for (const pskel::Rgb<T>& pixel : as_colour<T>(image))
    sample = std::ranges::copy(std::array{pixel.red, pixel.green, pixel.blue}, sample).out;
  return samples;
}

template <class T>
app::Output typed_output(const Image& image, const std::string& path) {
  if (image.planes.size() == 1) {
    return app::numbers_output(path,
                               [&image] { return app::map_cells<T>(image.planes[0], rounded<T>); });
  }
  if constexpr (std::is_unsigned_v<T> && sizeof(T) <= 2) {
    return app::numbers_output(path, [&image] { return as_colour<T>(image); });
  } else {
    if (app::ending_of(path) != ".npy") {
      throw pskel::Error("only .npy holds colour of type " + app::type_name<T>() +
                         ": save it as that, or with --type uint8 or uint16");
    }
    return app::numbers_output(path, [&image] { return as_channels<T>(image); });
  }
}

std::int64_t count_clipped(const Image& image, const std::string& type) {
  std::int64_t clipped = 0;
  with_type(type, [&]<class T>(T /*sample*/) {
    for (const Plane& plane : image.planes)
      clipped += plane.size() - std::ranges::count_if(plane, fits<T>);
  });
  return clipped;
}

std::string saved_type(const Image& image, const std::string& path) {
  const bool are_pixels = (image.type == "uint8" || image.type == "uint16") &&
                          (app::is_picture_path(path) || app::ending_of(path) == ".pgm");
  const bool may_clip = image.is_type_chosen || are_pixels;
  return may_clip || count_clipped(image, image.type) == 0 ? image.type : "float64";
}

app::Output output_as_it_is_now(const Image& image, const std::string& path) {
  app::Output output;
  with_type(saved_type(image, path),
            [&]<class T>(T /*sample*/) { output = typed_output<T>(image, path); });
  return output;
}

}  // namespace

Finiteness finiteness_of(const Image& image) {
  Finiteness found = Finiteness::finite;
  for (const Plane& plane : image.planes) {
    for (const double sample : plane) {
      if (std::isinf(sample)) return Finiteness::has_infinity;
      if (std::isnan(sample)) found = Finiteness::has_nan;
    }
  }
  return found;
}

Image load_image(const std::filesystem::path& path) {
  const pskel::FileInfo info = pskel::inspect(path);
  app::require_doubles_suffice(path, info);
  Image image{.type = info.holds<bool>() ? "uint8" : "float64"};
  app::for_each_type(app::NumberTypes(), [&]<class T>(T /*sample*/) {
    if (info.holds<T>()) image.type = app::type_name<T>();
  });

  if (info.holds<pskel::Rgb8>() || info.holds<pskel::Rgb16>()) {
    using pskel::Rgb16;
    image.type = info.holds<Rgb16>() ? "uint16" : "uint8";
    const pskel::Array<Rgb16, 2> pixels = pskel::load<Rgb16, 2>(path);
    for (const auto channel : {&Rgb16::red, &Rgb16::green, &Rgb16::blue}) {
      image.planes.push_back(
          app::map_cells<double>(pixels, [&](Rgb16 pixel) { return pixel.*channel; }));
    }
  } else if (info.rank() == 3 && info.width() == 3) {
    const pskel::Array<double, 3> samples = pskel::load<double, 3>(path);
    for (int channel = 0; channel < 3; ++channel) {
      Plane& plane = image.planes.emplace_back(samples.height(), samples.depth());
      for (std::int64_t index = 0; index < plane.size(); ++index)
        plane.data()[index] = samples.data()[3 * index + channel];
    }
  } else {
    image.planes.push_back(pskel::load<double, 2>(path));
  }
  return image;
}

std::string parse_type(const std::string& name) {
  std::string found;
  std::string names;
  app::for_each_type(app::NumberTypes(), [&]<class T>(T /*sample*/) {
    const std::string full = app::type_name<T>();
    if (name == full || name == full[0] + std::to_string(8 * sizeof(T))) found = full;
    names.append(names.empty() ? "" : std::is_same_v<T, double> ? " or " : ", ").append(full);
  });
  if (found.empty()) app::refuse_choice("--type", name, names);
  return found;
}

app::Output image_output(const Image& image, const app::Settings& settings) {
  if (settings.zoom != 1 && app::is_picture_path(settings.output)) {
    return app::picture_output(settings.output, [&image] { return paint(image); }, settings.zoom);
  }
  const std::string& path = settings.output;
  return {path, [&image, path] { output_as_it_is_now(image, path).check(); },
          [&image, path] { output_as_it_is_now(image, path).save(); }};
}

app::Facts facts_of(const Image& image, const app::Settings& settings) {
  const std::string type = saved_type(image, settings.output);
  return app::Facts().add_text("type", type).add_count("clipped", count_clipped(image, type));
}

app::Picture paint(const Image& image) {
  if (image.planes[0].empty()) throw pskel::Error("an empty grid has no picture");
  if (image.type == "uint8") return as_colour<std::uint8_t>(image);
  if (image.type == "uint16") return as_colour<std::uint8_t>(image, 1.0 / 257);
  if (image.planes.size() == 1) return pskel::paint(image.planes[0]);
  double greatest = std::numeric_limits<double>::min();
  for (const Plane& plane : image.planes) greatest = std::max(greatest, std::ranges::max(plane));
  return as_colour<std::uint8_t>(image, 255 / greatest);
}

}  // namespace filter
