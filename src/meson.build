core_sources = files(
  'base/align.c', 'base/base.c', 'base/bytes.c', 'base/error.c', 'base/file.c', 'base/lines.c', 'base/map.c',
  'base/suggest.c', 'base/text.c', 'base/utf8.c',

  'machine/calls.c', 'machine/comments.c', 'machine/contents.c', 'machine/dormant.c', 'machine/editing.c',
  'machine/facts.c', 'machine/flow.c', 'machine/machine.c', 'machine/memory.c', 'machine/program.c',
  'machine/relocation.c', 'machine/snapshot.c', 'machine/symbols.c', 'machine/vm.c',

  'formats/archive.c', 'formats/battery.c', 'formats/bess.c', 'formats/card.c', 'formats/carrier.c',
  'formats/clips.c', 'formats/cue.c', 'formats/gb_rom.c', 'formats/image.c', 'formats/lzs.c', 'formats/man.c',
  'formats/map.c', 'formats/ppf.c', 'formats/prescript.c', 'formats/psx_state.c', 'formats/rebuild.c', 'formats/rom_patch.c',
  'formats/sector.c', 'formats/sym.c', 'formats/tbl.c', 'formats/wrapper.c',

  'source/assembly.c', 'source/lexer.c',

  'acc24/assemble.c', 'acc24/assemble_command.c', 'acc24/bus.c', 'acc24/contents.c', 'acc24/describe.c',
  'acc24/disassemble.c', 'acc24/editing.c', 'acc24/execute.c', 'acc24/facts.c', 'acc24/facts_checks.c',
  'acc24/facts_conditions.c', 'acc24/facts_references.c', 'acc24/isa.c', 'acc24/listing.c', 'acc24/names.c',
  'acc24/native.c', 'acc24/patching.c', 'acc24/placing.c', 'acc24/program.c', 'acc24/renames.c',
  'acc24/resume.c', 'acc24/rewrite.c', 'acc24/routines.c', 'acc24/sm83.c', 'acc24/stubs.c',
  'acc24/subroutines.c', 'acc24/unused.c', 'acc24/variables.c', 'acc24/verbs.c', 'acc24/vm.c', 'acc24/walk.c',

  'field/assemble.c', 'field/assemble_background.c', 'field/assemble_instruction.c', 'field/assets.c', 'field/box.c', 'field/carry_over.c',
  'field/charset.c', 'field/charset_parse.c', 'field/checks.c', 'field/clip.c', 'field/conditions.c',
  'field/contents.c', 'field/describe.c', 'field/disassemble.c', 'field/dispatch.c', 'field/editing.c',
  'field/engine.c', 'field/facts.c', 'field/forms.c', 'field/ground.c', 'field/host.c', 'field/isa.c',
  'field/listing.c', 'field/live.c', 'field/names.c', 'field/nodes.c', 'field/ops_actor.c',
  'field/ops_basic.c', 'field/ops_camera.c', 'field/ops_flags.c', 'field/ops_motion.c', 'field/ops_party.c',
  'field/ops_player.c', 'field/ops_scenery.c', 'field/ops_sound.c', 'field/ops_story.c', 'field/patching.c',
  'field/player.c', 'field/program.c', 'field/ram.c', 'field/references.c', 'field/rest.c', 'field/resume.c',
  'field/resume_stub.c', 'field/runner.c', 'field/saves.c', 'field/scene.c', 'field/scheduler.c',
  'field/starts.c', 'field/variables.c', 'field/verbs.c', 'field/vm.c', 'field/ambient.c', 'field/battle.c', 'field/countdown.c', 'field/crawl.c',
  'field/effects.c', 'field/hangs.c', 'field/idle.c', 'field/menus.c', 'field/ramps.c', 'field/services.c',
  'field/shown_text.c', 'field/split_party.c', 'field/tables.c', 'field/terrain.c', 'field/walk.c',

  'field/flag_menu.c', 'field/retail.c', 'field/retail_programs.c', 'field/retail_files.c', 'field/retail_scripts.c',

  'remote/link.c', 'remote/stub.c',

  'debug/compare.c', 'debug/debugger.c', 'debug/expr.c', 'debug/expr_parse.c', 'debug/history.c',
  'debug/live.c', 'debug/live_memory.c', 'debug/live_run.c', 'debug/live_verify.c', 'debug/live_watch.c',
  'debug/location.c', 'debug/points.c', 'debug/recall.c', 'debug/span.c', 'debug/subroutine.c',
  'debug/timeline.c', 'debug/travel.c',

  'analysis/against.c', 'analysis/census.c', 'analysis/changes.c', 'analysis/changes_code.c',
  'analysis/check.c', 'analysis/check_flow.c', 'analysis/condition.c', 'analysis/flowchart.c',
  'analysis/graph.c', 'analysis/graph_exits.c', 'analysis/graph_flag.c', 'analysis/graph_flow.c',
  'analysis/knowledge.c', 'analysis/loops.c', 'analysis/route.c', 'analysis/route_doubts.c',
  'analysis/walking.c', 'analysis/xref.c',

  'edit/edits.c', 'edit/fingerprint.c', 'edit/notes.c', 'edit/notes_file.c', 'edit/output.c',
  'edit/point_line.c', 'edit/scratch.c', 'edit/topic.c',

  'load/chd.c', 'load/ffl3.c', 'load/ffl3_progress.c', 'load/ffl3_rom.c', 'load/game_name.c', 'load/kind.c',
  'load/legaia.c', 'load/legaia_chd.c', 'load/legaia_player.c', 'load/legaia_scripts.c', 'load/load.c',
  'load/options.c',

  'command/args.c', 'command/call.c', 'command/check.c', 'command/complete.c', 'command/consent.c',
  'command/data.c', 'command/diff.c', 'command/diff_games.c', 'command/edit.c', 'command/files.c',
  'command/graph.c', 'command/help.c', 'command/history.c', 'command/info.c', 'command/keeping.c',
  'command/live.c', 'command/moments.c', 'command/note.c', 'command/patch.c', 'command/playtest.c',
  'command/points.c', 'command/present.c', 'command/query.c', 'command/reach.c', 'command/record.c',
  'command/rescue.c', 'command/rows.c', 'command/run.c', 'command/save.c', 'command/scenes.c',
  'command/session.c', 'command/steer.c', 'command/stop.c', 'command/stuck.c', 'command/table.c',
  'command/why.c', 'command/xref.c',
)

screen_sources = files(
  'tui/draw.c', 'tui/editor.c', 'tui/execute.c', 'tui/keys.c', 'tui/layout.c', 'tui/line.c', 'tui/pane.c',
  'tui/pane_accumulator.c', 'tui/pane_bytecode.c', 'tui/pane_calls.c', 'tui/pane_combatants.c',
  'tui/pane_context.c', 'tui/pane_contexts.c', 'tui/pane_flags.c', 'tui/pane_memory.c', 'tui/pane_output.c',
  'tui/pane_points.c', 'tui/pane_saves.c', 'tui/pane_scenes.c', 'tui/pane_stage.c', 'tui/pane_timeline.c',
  'tui/pane_variables.c', 'tui/prompt.c', 'tui/screen.c', 'tui/terminal.c', 'tui/tui.c',
)

includes = include_directories('.', '../include', '../data')

core = static_library('core', core_sources, embedded,
  include_directories: includes, dependencies: core_dependencies, gnu_symbol_visibility: 'hidden')
core_dependency = declare_dependency(link_with: core, sources: embedded[1], include_directories: includes,
  dependencies: core_dependencies)
