# Builds pto-avs from conda-forge alone, with no root, for glibc 2.17 and later:
#     micromamba create -f environment.yml && micromamba run -n pto-avs ninja
name: pto-avs
channels: [conda-forge, nodefaults]
dependencies:
  - gcc_linux-64
  - sysroot_linux-64 =2.17
  - ninja
  - pkg-config
  - patchelf
  - perl
  - elfutils
  - jansson
  - nettle
  - yajl
  - yaml
  - zlib
  - zstd
