#!/bin/sh
# Writes docs/gallery.md and its pictures. `make gallery` calls it with the folder of the apps.
set -eu
programs=$(realpath "$1")
cd "$(dirname "$0")"

# show <app> <title> <the functor's first line> <flag>...
show() {
  app=$1 title=$2 first_line=$3
  shift 3
  "$programs/pskel-$app" "$@" --output "$app.png" >&2
  printf '\n## %s\n\n![%s](gallery/%s.png)\n\n' "$title" "$title" "$app"
  printf '```sh\nbuild/bin/pskel-%s %s\n```\n\n```cpp\n' "$app" "${*:+$* }--output $app.png"
  source=../../apps/$(echo "$app" | tr - _).cpp
  grep -B 1 "^$first_line" "$source" | sed -n '/^template/p'
  sed -n "/^$first_line/,/^};/p" "$source"
  echo '```'
}

{
  printf '# Gallery\n\nEach [app](apps.md), with its command and its functor. `make gallery` writes this page.\n'
  show heat "Hot discs cool on a plate" "struct Diffuse" --size 960x400 --steps 150
  show hotspot "A chip warms where it works" "struct Hotspot"
  show life "Life blooms from a small soup" "struct Generation"
  show filter "Sobel's filter finds edges" "struct Sobel"
  show gray-scott "Coral grows by reaction and diffusion" "struct React" --size 720x400
  show wave "A pulse goes down through rock" "struct Propagate" --size 960x480
  show poisson "Three solvers race" "struct Relax"
  show cavity "A sliding lid stirs a box" "struct StreamAndCollide" --reynolds 1000
} >page.tmp
mv page.tmp ../gallery.md
