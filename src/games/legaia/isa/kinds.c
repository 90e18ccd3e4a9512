#include "games/legaia/isa/kinds.h"

/* In the order of their names in the header. */
const KindInfo legaia_own_kinds[] = {
    {"flag", NULL, CLASS_STORY_FLAG, 3}, {"gflag", NULL, CLASS_ENGINE_FLAG},
    {"lflag", NULL, CLASS_SCRIPT_FLAG},  {"cflag", NULL, CLASS_ENGINE_FLAG},
    {"item", NULL, CLASS_ITEM, 2},       {"character", NULL, CLASS_ID},
    {"bgm", "music", CLASS_ID},          {"fmv", "movie", CLASS_ID},
    {"battle", NULL, CLASS_ID},
};

const Kind legaia_kinds[] = {KIND_FLAG,  KIND_GFLAG,     KIND_LFLAG, KIND_CFLAG, KIND_CONTEXT,
                             KIND_ITEM,  KIND_CHARACTER, KIND_BGM,   KIND_FMV,   KIND_BATTLE,
                             KIND_SCENE, KIND_VARIABLE,  KIND_CODE,  KIND_PLACE, KIND_ANY};
