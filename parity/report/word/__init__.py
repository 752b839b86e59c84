"""report.docx: the Document in Word, where authors and validators edit and comment."""
