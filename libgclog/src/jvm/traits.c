#include "jvm/traits.h"

#include "base/common.h"
#include "jvm/measure.h"

extern const struct collector_traits serial_traits, parallel_traits, cms_traits, g1_traits,
    zgc_traits, shenandoah_traits, epsilon_traits, chunk_traits, gencon_traits, balanced_traits,
    optthruput_traits, optavgpause_traits, metronome_traits, native_serial_traits;

static const struct collector_traits unnamed_traits = {
    .name = "The collector",
    .read_pause = measure_pause,
    .full_share = {0.85, 0.97, 1.05},
};

static const struct collector_traits *const collectors[] = {
    [GCLOG_SERIAL] = &serial_traits,
    [GCLOG_PARALLEL] = &parallel_traits,
    [GCLOG_CMS] = &cms_traits,
    [GCLOG_G1] = &g1_traits,
    [GCLOG_ZGC] = &zgc_traits,
    [GCLOG_SHENANDOAH] = &shenandoah_traits,
    [GCLOG_EPSILON] = &epsilon_traits,
    [GCLOG_CHUNK] = &chunk_traits,
    [GCLOG_GENCON] = &gencon_traits,
    [GCLOG_BALANCED] = &balanced_traits,
    [GCLOG_OPTTHRUPUT] = &optthruput_traits,
    [GCLOG_OPTAVGPAUSE] = &optavgpause_traits,
    [GCLOG_METRONOME] = &metronome_traits,
    [GCLOG_NATIVE_SERIAL] = &native_serial_traits,
};

struct collector_traits traits_of(const gclog_jvm *jvm)
{
    bool named = (size_t)jvm->collector < COUNT_OF(collectors) && collectors[jvm->collector];
    struct collector_traits traits = named ? *collectors[jvm->collector] : unnamed_traits;
    if (traits.adjust)
        traits.adjust(&traits, jvm);
    return traits;
}
