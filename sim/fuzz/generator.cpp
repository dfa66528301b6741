#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {

Program generate(uint64_t seed, Arch arch) {
    constexpr std::array kScenes = {unpack_scene, matrix_scene,    matrix_scene, matrix_scene, move_scene,
                                    move_scene,   vector_scene,    vector_scene, vector_scene, vector_scene,
                                    pack_scene,   pack_scene,      pack_scene,   scalar_scene, config_scene,
                                    sync_scene,   half_move_scene, bank_scene};
    Builder b(seed, arch);
    Random& random = b.random;
    b.thread = random.below(kThreadCount);
    b.dst_base = random.pick({0, 0, 512});
    if (!random.one_in(4)) {
        b.fixed_width = random.one_in(2);
        b.swizzled = random.one_in(4) && cfg::DEST_ACCESS_CFG_swizzle_32b.exists_on(arch);
    }
    b.set(cfg::DEST_ACCESS_CFG_remap_addrs, b.swizzled ? 1 : 0);
    b.set(cfg::DEST_ACCESS_CFG_swizzle_32b, b.swizzled ? 1 : 0);
    unpack_to_dst(b, b.draw_width());
    for (uint32_t scenes = random.between(2, 5); scenes != 0; --scenes) {
        if (random.one_in(3)) {
            b.thread = random.below(kThreadCount);
        }
        if (random.one_in(8)) {
            b.set(cfg::CFG_STATE_ID_StateID, random.bits(1));
        }
        random.among(kScenes)(b);
    }
    bring_state_out(b);
    return std::move(b.program);
}

}  // namespace tilesim::fuzz
