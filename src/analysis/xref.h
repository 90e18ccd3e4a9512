/* Cross-references: every place in the game that uses something. */
#pragma once

#include "analysis/index.h"

enum { XREF_SITE_LIMIT = 500000 };

typedef enum { QUERY_ID, QUERY_FORM, QUERY_BYTES, QUERY_WORDS } QueryType;

typedef struct {
    QueryType type;
    int scene; /* the only one to search, or NOWHERE */

    Kind kind;
    int64_t first, last;
    int owner;            /* whose flags, or NO_CONTEXT for anyone's */
    char *words;          /* of dialogue, or a scene's name in place of its number */
    FormList forms;       /* empty for every form */
    PatternList patterns; /* what QUERY_BYTES and `bytewise` look for */
    ReferenceList flags;  /* those that lie in the addresses that are asked for */
    int owners_scene;     /* in which the contexts of those flags are */
    bool bytewise;        /* also list the patterns wherever else they occur, code or not */
} Query;

typedef struct {
    Usage usage;
    Instruction instruction; /* its mnemonic is NULL if it has none */
    Startable startable;
    bool bytewise;
    int entry;         /* of the archive, or NOWHERE */
    const char *group; /* of a raw hit that is in no scene */
    size_t offset;     /* of a raw hit, in its scene or else its entry */
    char *in_data;     /* what it is, if it is in the game's tables; see xref_sites_free */
} XrefSite;

typedef ARRAY(XrefSite) XrefSiteList;

/* How much was searched. */
typedef struct {
    size_t scenes;
    size_t broken_records; /* damaged, or with bytes that are no instruction, past which flow is unknown */
} XrefScope;

void query_free(Query *query);
void xref_sites_free(XrefSiteList *sites);

/* Appends the sites in the game's order, and then those in developers' menus. It fails if the user cancels,
 * or past XREF_SITE_LIMIT. */
bool xref_find(Program *program, const Query *query, XrefSiteList *sites, XrefScope *scope,
               const Progress *progress, Error *error);

/* Marks which of the first `count` ids of a kind a script or the engine is known to use. */
bool xref_mark_used(Program *program, Kind kind, bool *used, size_t count, XrefScope *scope,
                    const Progress *progress, Error *error);
