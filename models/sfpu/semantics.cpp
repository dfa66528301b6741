#include "models/sfpu/control.h"
#include "models/sfpu/multiply_add.h"

// The fallback is the emulated 128-bit target.
#define HWY_BROKEN_EMU128 0
#define HWY_DISABLED_TARGETS \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/sfpu/semantics.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "models/sfpu/memory-inl.h"
#include "models/sfpu/movement-inl.h"
#include "models/sfpu/multiply_add-inl.h"
#include "models/sfpu/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::sfpu::HWY_NAMESPACE {

void sfpnop(const Operation& /*op*/, const VectorContext& /*vector*/) {}

Semantics semantics_on_target(Opcode opcode) {
    switch (opcode) {
        using enum Opcode;
        case Sfpload: return sfpload;
        case Sfpstore: return sfpstore;
        case Sfploadi: return sfploadi;
        case Sfpmov: return sfpmov;
        case Sfpswap: return sfpswap;
        case Sfptransp: return sfptransp;
        case Sfpshft2: return sfpshft2;
        case Sfpmad:
        case Sfpadd:
        case Sfpmul: return sfpmad;
        case Sfpaddi: return sfpaddi;
        case Sfpmuli: return sfpmuli;
        case Sfpmul24: return sfpmul24;
        case Sfplut: return sfplut;
        case Sfplutfp32: return sfplutfp32;
        case Sfpiadd: return sfpiadd;
        case Sfpabs: return sfpabs;
        case Sfpand: return sfpand;
        case Sfpor: return sfpor;
        case Sfpxor: return sfpxor;
        case Sfpnot: return sfpnot;
        case Sfplz: return sfplz;
        case Sfpshft: return sfpshft;
        case Sfpexexp: return sfpexexp;
        case Sfpexman: return sfpexman;
        case Sfpsetsgn: return sfpsetsgn;
        case Sfpsetexp: return sfpsetexp;
        case Sfpsetman: return sfpsetman;
        case Sfpdivp2: return sfpdivp2;
        case Sfparecip: return sfparecip;
        case SfpStochRnd: return sfp_stoch_rnd;
        case Sfpcast: return sfpcast;
        case Sfpsetcc: return sfpsetcc;
        case Sfpgt:
        case Sfple: return sfpgt;
        case Sfpencc: return sfpencc;
        case Sfpcompc: return sfpcompc;
        case Sfppushc: return sfppushc;
        case Sfppopc: return sfppopc;
        case Sfpconfig: return sfpconfig;
        default: return sfpnop;  // SFPLOADMACRO too, which the unit turns into other instructions
    }
}

}  // namespace tilesim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilesim::sfpu {

HWY_EXPORT(semantics_on_target);
HWY_EXPORT(multiply_add_one);

Semantics semantics_of(Opcode opcode) { return HWY_DYNAMIC_DISPATCH(semantics_on_target)(opcode); }

uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c) { return HWY_DYNAMIC_DISPATCH(multiply_add_one)(a, b, c); }

}  // namespace tilesim::sfpu
#endif
