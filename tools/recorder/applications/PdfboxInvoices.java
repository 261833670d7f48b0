import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;

/** Invoices drawn with PDFBox. A document holds its buffers until it is closed. */
final class PdfboxInvoices implements Application {
    @Override
    public AutoCloseable serve(long request, Text text) throws IOException {
        PDDocument invoice = new PDDocument();
        invoice.getDocumentInformation().setSubject(text.words(200));
        for (int pages = text.about(3); pages > 0; pages--) {
            PDPage page = new PDPage();
            invoice.addPage(page);
            try (PDPageContentStream drawing = new PDPageContentStream(invoice, page)) {
                for (int row = 0; row < 20; row++) {
                    drawing.addRect(50, 30 * row, text.about(300), 20);
                }
                drawing.stroke();
            }
        }
        invoice.save(new ByteArrayOutputStream());
        return invoice;
    }
}
