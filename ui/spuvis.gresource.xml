<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/spuvis/Spuvis">
    <file>c-pane.ui</file>
    <file>debug-panel.ui</file>
    <file>diagram-menu.ui</file>
    <file>diagram-pair.ui</file>
    <file>diagram-pane.ui</file>
    <file>differences.ui</file>
    <file>figures-view.ui</file>
    <file>instruction-view.ui</file>
    <file>members.ui</file>
    <file>optimize-dialog.ui</file>
    <file>outline.ui</file>
    <file>preferences.ui</file>
    <file>prove-dialog.ui</file>
    <file>run-dialog.ui</file>
    <file>run-overview.ui</file>
    <file>run-panel.ui</file>
    <file>search-bar.ui</file>
    <file>side-by-side.ui</file>
    <file>source-pane.ui</file>
    <file>tab.ui</file>
    <file>toolchain-view.ui</file>
    <file>versions-panel.ui</file>
    <file>window.ui</file>
    <file alias="gtk/help-overlay.ui">help-overlay.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.spuvis.Spuvis.svg">desktop/org.spuvis.Spuvis.svg</file>
    <file alias="icons/scalable/actions/spuvis-continue-symbolic.svg">app/icons/spuvis-continue-symbolic.svg</file>
    <file alias="icons/scalable/actions/spuvis-continue-back-symbolic.svg">app/icons/spuvis-continue-back-symbolic.svg</file>
    <file alias="icons/scalable/actions/spuvis-step-back-symbolic.svg">app/icons/spuvis-step-back-symbolic.svg</file>
    <file alias="icons/scalable/actions/spuvis-step-into-symbolic.svg">app/icons/spuvis-step-into-symbolic.svg</file>
    <file alias="icons/scalable/actions/spuvis-step-out-symbolic.svg">app/icons/spuvis-step-out-symbolic.svg</file>
    <file alias="icons/scalable/actions/spuvis-step-over-symbolic.svg">app/icons/spuvis-step-over-symbolic.svg</file>
    <file>templates/dma.s</file>
    <file>templates/function.s</file>
    <file>templates/loop.s</file>
    <file alias="templates/loop.c">templates/loop.c.txt</file>
    <file alias="language-specs/spu.lang">app/spu.lang</file>
    <file>examples/1-scalar.s</file>
    <file>examples/2-simd.s</file>
    <file>examples/3-unrolled.s</file>
    <file>examples/4-balanced.s</file>
    <file>examples/5-packed.s</file>
    <file>examples/c/1-scalar.c</file>
    <file>examples/c/2-simd.c</file>
    <file>examples/c/3-unrolled.c</file>
    <file>examples/c/4-balanced.c</file>
    <file>examples/c/5-packed.c</file>
    <file>examples/drag-me.s</file>
    <file>examples/run/branch-or-select.s</file>
    <file>examples/run/dma-double.s</file>
    <file>examples/run/dma-single.s</file>
    <file>examples/run/image.s</file>
    <file>examples/run/mailbox.s</file>
    <file>examples/run/unaligned.s</file>
  </gresource>
</gresources>
