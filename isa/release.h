/* The identity of the PTO release that the encoding table and the model describe. */
#ifndef ISA_RELEASE_H
#define ISA_RELEASE_H

#define ISA_RELEASE "0.58.3"
#define ISA_ENCODING_ABI "pto-isa-0.58.3-mode-function-v1"
#define ISA_ENCODING_SHA256 "8a48b80e04484c70870f155bf9efc79d2a805cf99e809f4e4e8a7e6a7eb34172"
#define ISA_NUMERIC_PROFILE "pto-hardware-numeric-0.58.3-ieee-v1"

#endif
