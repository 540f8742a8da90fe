"""A PDF page's form fields and annotations."""

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.document import TICKED, UNTICKED, Box, Word
from core.reading.glyphs import display_matrix

_TICK_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def flatten(page: pdfium.PdfPage) -> list[Word]:
    """Makes the text of fields and annotations part of the page, in memory, from its next loading.

    Returns the check boxes and radio buttons, as displayed.
    """
    ticks = []
    has_content = False
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        has_content |= raw.FPDFAnnot_GetSubtype(annotation) != raw.FPDF_ANNOT_LINK
        form, rect = page.formenv, raw.FS_RECTF()
        if (
            form
            and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICK_FIELDS
            and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
            and raw.FPDFAnnot_GetRect(annotation, rect)
        ):
            box = Box(*display_matrix(page).on_rect(rect.left, rect.bottom, rect.right, rect.top))
            ticks.append(Word(TICKED if raw.FPDFAnnot_IsChecked(form, annotation) else UNTICKED, box))
        raw.FPDFPage_CloseAnnot(annotation)
    if has_content:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return ticks
