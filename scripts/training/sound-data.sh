#!/usr/bin/env bash
# Makes FOLDER, with the music and the prompts that `npm run train:sounds` uses besides the corpus.
# Needs apt and sox. docs/sounds.md gives the credits and licences.
set -euo pipefail
target=$(realpath -m "${1:?Usage: sound-data.sh FOLDER}")
work=$(mktemp -d)
folder=$work/data
trap 'rm -rf "$work"' EXIT
cd "$work"

unpack() {
  apt-get download -qq "$1"
  dpkg-deb -x "$1"_*.deb "$1"
  mkdir -p "$folder/$2/$1"
}

for package in asterisk-moh-opsound-wav drascula-music hyperrogue-music singularity-music; do
  unpack $package music
  # Asterisk's tracks are what many switchboards really play, so they are taken whole.
  [[ $package == asterisk-* ]] && seconds=600 || seconds=40
  find $package -type f \( -name '*.ogg' -o -name '*.wav' \) | while read -r track; do
    sox -R -V1 "$track" -b 16 "$folder/music/$package/$(basename "${track%.*}").wav" trim 0 $seconds channels 1 rate 8000
  done
done
# Shorter files are sound effects.
find "$folder/music" -name '*.wav' -size -600k -delete

for package in asterisk-core-sounds-{en,fr,it,ru}-wav; do
  unpack $package prompts
  find $package -type f \( -name 'vm-*.wav' -o -name 'queue-*.wav' \) -size +40k -exec cp -t "$folder/prompts/$package" {} +
done

mkdir -p "$(dirname "$target")"
mv -T "$folder" "$target"
